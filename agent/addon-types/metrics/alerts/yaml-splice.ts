// Edits of YAML text that leave every other byte as it is. A library's parse and print would keep comments and
// unknown keys, but change indentation, quotes and line breaks in a file that is someone else's.
import { isCollection, isMap, isNode, isPair, isScalar, isSeq, parseDocument, type Node, type Pair } from "yaml";

export type Path = (string | number)[];

interface Span {
  start: number;
  end: number;
}

function parse(text: string) {
  // OpenShift reads that as a line break, and this library doesn't.
  if (/\r(?!\n)/.test(text)) throw new Error("a line ends in CR alone; save it with LF or CRLF");
  const document = parseDocument(text, { version: "1.1" });
  const [flaw] = document.errors;
  // The lines after the first quote the text.
  if (flaw) throw new Error(flaw.message.replace(/:?\n[^]*/, ""));
  return document;
}

/** Throws on anything but one valid document. */
export function readYaml(text: string): unknown {
  return parse(text).toJS();
}

const splice = (text: string, { start, end }: Span, insert = "") => text.slice(0, start) + insert + text.slice(end);
const lineStart = (text: string, at: number) => (at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1);
const columnOf = (text: string, at: number) => text.slice(lineStart(text, at), at).replace("\uFEFF", "").length;
const lineBreakOf = (text: string) => (text.includes("\r\n") ? "\r\n" : "\n");

function nextLineStart(text: string, at: number): number {
  return text[at - 1] === "\n" ? at : text.indexOf("\n", at) + 1 || text.length;
}

/** Up to the end of its last value: comments after that belong to whatever follows. */
function spanOf(item: unknown): Span {
  if (isPair(item)) return { start: spanOf(item.key).start, end: spanOf(item.value ?? item.key).end };
  const [start = 0, end = 0] = (isNode(item) && item.range) || [];
  return { start, end: isCollection(item) && !item.flow ? spanOf(item.items.at(-1)).end : end };
}

/** The path as lines, with the value in JSON on the last. A number in the path stands for an item of a list. */
function asBlock(path: Path, json: string, indent: number, lineBreak: string): string {
  const lines = path.map(
    (step, depth) => " ".repeat(indent + 2 * depth) + (typeof step === "number" ? "-" : `${step}:`),
  );
  return `${lines.join(lineBreak)} ${json}${lineBreak}`;
}

function asFlow([step, ...rest]: Path, json: string): string {
  if (step === undefined) return json;
  return typeof step === "number" ? `[${asFlow(rest, json)}]` : `{${JSON.stringify(step)}: ${asFlow(rest, json)}}`;
}

function pairOf(node: unknown, key: Path[number] | undefined): Pair | undefined {
  return isMap(node) ? node.items.find((pair) => isScalar(pair.key) && pair.key.value === key) : undefined;
}

function insertLines(text: string, after: number, path: Path, json: string, indent: number): string {
  const at = nextLineStart(text, after);
  const lineBreak = lineBreakOf(text);
  const opening = at > 0 && text[at - 1] !== "\n" ? lineBreak : "";
  return splice(text, { start: at, end: at }, opening + asBlock(path, json, indent, lineBreak));
}

/** Adds a value at a path that ends in a new key, or in a number for one more item. Missing parents are made. */
export function insertYaml(text: string, path: Path, value: unknown): string {
  const json = JSON.stringify(value);
  let node: unknown = parse(text).contents;
  let parent: { pair: Pair; inFlow: boolean } | undefined;
  let rest = path;
  for (let pair; (pair = pairOf(node, rest[0])); rest = rest.slice(1)) {
    parent = { pair, inFlow: isMap(node) && node.flow === true };
    node = pair.value;
  }

  if (typeof rest[0] === "number" ? isSeq(node) : isMap(node)) {
    const { items, flow } = node as Node & { items: unknown[]; flow?: boolean };
    const { start, end } = spanOf(node);
    if (!flow) return insertLines(text, end, rest, json, columnOf(text, start));
    const at = items.length > 0 ? spanOf(items.at(-1)).end : start + 1;
    return splice(text, { start: at, end: at }, (items.length > 0 ? ", " : "") + asFlow(rest, json).slice(1, -1));
  }
  if (node !== null && !(isScalar(node) && node.value === null)) {
    const place = path.slice(0, path.length - rest.length).join(".") || "its top level";
    throw new Error(`${place} is not a plain ${typeof rest[0] === "number" ? "list" : "map"}`);
  }
  const blank = spanOf(node);
  if (parent?.inFlow || blank.end > blank.start) return splice(text, blank, asFlow(rest, json));
  if (!parent) return insertLines(text, text.length, rest, json, 0);
  const key = spanOf(parent.pair.key);
  return insertLines(text, key.end, rest, json, columnOf(text, key.start) + 2);
}

/** Removes what is at a path, and each parent that this leaves empty. */
export function removeYaml(text: string, path: Path): string {
  const collection = parse(text).getIn(path.slice(0, -1), true);
  if (!isCollection(collection)) throw new Error(`${path.slice(0, -1).join(".")} is not a plain map or list`);
  const items: unknown[] = collection.items;
  if (items.length === 1 && path.length > 1) return removeYaml(text, path.slice(0, -1));
  const step = path.at(-1);
  const index = typeof step === "number" ? step : items.indexOf(pairOf(collection, step));
  const { start, end } = spanOf(items[index]);
  if (!collection.flow) {
    const first = isSeq(collection) ? text.lastIndexOf("-", start - 1) : start;
    return splice(text, { start: lineStart(text, first), end: nextLineStart(text, end) });
  }
  if (index > 0) return splice(text, { start: spanOf(items[index - 1]).end, end });
  return splice(text, { start, end: items.length > 1 ? spanOf(items[1]).start : end });
}
