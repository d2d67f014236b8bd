// JSON in which integers beyond 2^53 stay exact. Such a one is a `JSON.rawJSON`, which `JSON.stringify` writes as it came.

/** An integer that a double would round. */
export interface LargeInteger {
  readonly rawJSON: string;
}

type Reviver = (key: string, value: unknown, context: { source?: string }) => unknown;

// TypeScript's library doesn't have these yet.
const exact = JSON as unknown as {
  parse(text: string, reviver: Reviver): unknown;
  rawJSON(text: string): LargeInteger;
  isRawJSON(value: unknown): value is LargeInteger;
};

/** 2^53 has 16 digits. A reviver makes parsing several times slower, so it runs only where it may be needed. */
const LONG_NUMBER = /(?:^|[:,[])\s*-?\d{16,}\s*(?:[,\]}]|$)/;

export const isLargeInteger = (value: unknown): value is LargeInteger => exact.isRawJSON(value);

/** Whether this is a JSON object. A large integer is an object only to JavaScript. */
export function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !isLargeInteger(value);
}

/** As `JSON.parse`. Copy the result with `parseJson(JSON.stringify(…))`: `structuredClone` makes maps of large integers. */
export function parseJson(text: string): unknown {
  if (!LONG_NUMBER.test(text)) return JSON.parse(text);
  return exact.parse(text, (_, value, { source = "" }) =>
    typeof value === "number" && !Number.isSafeInteger(value) && /^-?\d+$/.test(source) ? exact.rawJSON(source) : value,
  );
}
