// JSON in which integers beyond 2^53 stay exact. Such a one is a `JSON.rawJSON`, which `JSON.stringify` writes as it came.

/** An integer that a double would round. */
export interface LargeInteger {
  readonly rawJSON: string;
}

// TypeScript's library doesn't have these yet.
const exact = JSON as unknown as {
  rawJSON(text: string): LargeInteger;
  isRawJSON(value: unknown): value is LargeInteger;
};

/** How deep maps and lists may nest in a spec or an object. `JSON.stringify` and all else that recurses need a limit. */
export const MAX_DEPTH = 200;

/** 2^53 has 16 digits. Hardly any text has such a number, and the rest is spared a second parse. */
const LONG_NUMBER = /(?:^|[:,[])\s*-?\d{16,}\s*(?:[,\]}]|$)/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

export const isLargeInteger = (value: unknown): value is LargeInteger => exact.isRawJSON(value);

/** Whether this is a JSON object. A large integer is an object only to JavaScript. */
export function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !isLargeInteger(value);
}

const isNested = (value: unknown): value is Record<string, unknown> => isMap(value) || Array.isArray(value);

export function toJsonInteger(value: bigint): number | LargeInteger {
  return Number.isSafeInteger(Number(value)) ? Number(value) : exact.rawJSON(String(value));
}

/** A replacer for writing YAML. */
export const asBigInt = (_: unknown, value: unknown) => (isLargeInteger(value) ? BigInt(value.rawJSON) : value);

/** As `JSON.parse`. Copy the result with `parseJson(JSON.stringify(…))`: `structuredClone` throws on a large integer. */
export function parseJson(text: string): unknown {
  const root: Record<string, unknown> = { value: JSON.parse(text) };
  if (!LONG_NUMBER.test(text)) return root.value;
  // A reviver would recurse, and one deeply nested object must not make a whole list unreadable.
  const quoted = text.replace(STRING_OR_NUMBER, (token) => (/^-?\d{16,}$/.test(token) ? `"${token}"` : token));
  const pairs: [typeof root, typeof root][] = [[root, { value: JSON.parse(quoted) }]];
  for (const [node, twin] of pairs) {
    for (const [key, value] of Object.entries(node)) {
      const other = twin[key];
      if (isNested(value)) pairs.push([value, other as typeof root]);
      else if (typeof value === "number" && typeof other === "string") node[key] = toJsonInteger(BigInt(other));
    }
  }
  return root.value;
}

/** The path of the first value that `matches`. It looks no deeper than one level beyond MAX_DEPTH. */
export function findPath(data: unknown, matches: (value: unknown, path: string[]) => boolean): string[] | undefined {
  const path: string[] = [];
  function search(node: unknown): boolean {
    if (matches(node, path)) return true;
    if (!isNested(node) || path.length > MAX_DEPTH) return false;
    for (const key of Object.keys(node)) {
      path.push(key);
      if (search(node[key])) return true;
      path.pop();
    }
    return false;
  }
  return search(data) ? path : undefined;
}

/** Says where data is nested too deeply, if it is. `name` is what to call its top. */
export function depthFlaw(data: unknown, name: string): string | undefined {
  const path = findPath(data, (_, { length }) => length > MAX_DEPTH);
  return path && `${[name, ...path.slice(0, 6)].join(".")}… is nested deeper than the limit of ${MAX_DEPTH} levels`;
}

/** Without what lies far beyond MAX_DEPTH. What was too deep still is, and is refused, but can be handled safely. */
export function cutToDepth<T>(data: T): T {
  function cut(node: unknown, room: number): unknown {
    if (!isNested(node)) return node;
    if (room === 0) return null;
    if (Array.isArray(node)) return node.map((item) => cut(item, room - 1));
    return Object.fromEntries(Object.entries(node).map(([key, value]) => [key, cut(value, room - 1)]));
  }
  return depthFlaw(data, "") ? (cut(data, 2 * MAX_DEPTH) as T) : data;
}
