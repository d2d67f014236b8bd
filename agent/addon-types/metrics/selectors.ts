// PromQL's series selectors, as far as allowlists need them.

const STRING = String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\x60[^\x60]*\x60`;
const MATCHER = String.raw`\s*(?:(?:[a-zA-Z_]\w*|${STRING})\s*(?:=~|!~|!=|=)\s*)?(?:${STRING})\s*`;
const MATCHERS = new RegExp(`^${MATCHER}(?:,${MATCHER})*(?:,\\s*)?$`);
const OPERAND = new RegExp(`(~\\s*)?(${STRING})`, "g");
const PLACEHOLDER = /\{\{\s*\$labels\.(\w+)\s*\}\}/g;

/** The matcher for one metric name, whatever characters it has. */
export function nameMatcher(name: string): string {
  return `__name__=${JSON.stringify(name)}`;
}

/** Puts braces around matchers. Throws on anything else, so that no text can escape the `namespace` that is added. */
export function toSelector(matchers: string, namespace?: string): string {
  if (!MATCHERS.test(matchers))
    throw new Error(`${matchers} is not a list of matchers, such as __name__="up",job="node"`);
  const constraint = namespace === undefined ? "" : `,namespace=${JSON.stringify(namespace)}`;
  return `{${matchers.trim().replace(/,$/, "")}${constraint}}`;
}

/** Replaces each `{{ $labels.NAME }}` so that the label's value matches as text, also inside a regular expression. */
export function fillSelector(selector: string, labels: Record<string, string>): string {
  return selector.replace(OPERAND, (_, regexMark: string = "", quoted: string) => {
    const filled = quoted.replace(PLACEHOLDER, (_, name: string) => {
      const value = Object.hasOwn(labels, name) ? (labels[name] ?? "") : "";
      const literal = regexMark ? value.replace(/[\\.+*?()|[\]{}^$]/g, "\\$&") : value;
      // A raw string has no escapes, so the value can't have its delimiter.
      if (quoted.startsWith("`")) return literal.replaceAll("`", "");
      return literal.replace(/["'\\\n]/g, (special) => `\\x${special.charCodeAt(0).toString(16).padStart(2, "0")}`);
    });
    return regexMark + filled;
  });
}
