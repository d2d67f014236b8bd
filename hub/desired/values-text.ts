// `helm.valuesText` becomes data here, before a cluster's values are put in, so that those can't change its structure.
import { parseAllDocuments, visit, type Scalar } from "yaml";
import type { TypeBlock } from "../../shared/api/addon.ts";
import { errorMessage } from "../../shared/errors.ts";
import { depthFlaw, isMap, toJsonInteger } from "../../shared/json.ts";
import { deepMerge } from "./overrides.ts";

export const VALUES_TEXT = "helm.valuesText";

const YAML_TAG = "tag:yaml.org,2002:";
const INTEGER = /^([-+]?)(0[xX][\da-fA-F]+|0[oO]?[0-7]+|0[bB][01]+|[1-9]\d*)$/;
const FLOAT = /^[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?$/;

/** By the Addon's `helm` block: a long text takes a tenth of a second, and each set of overrides asks again. */
const parsed = new WeakMap<TypeBlock, Map<string, TypeBlock>>();

/** As Helm's parser reads a scalar without quotes. It follows neither YAML 1.1 nor 1.2. */
function resolve(text: string): unknown {
  if (/^(|~|null|Null|NULL)$/.test(text)) return null;
  if (/^(y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON)$/.test(text)) return true;
  if (/^(n|N|no|No|NO|false|False|FALSE|off|Off|OFF)$/.test(text)) return false;
  if (/^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/.test(text)) throw new Error(`${text} is no number that Helm takes`);
  const digits = /^[-+\d]|^\.\d+(_\d+)*$/.test(text) ? text.replaceAll("_", "") : text;
  const [, sign, magnitude] = INTEGER.exec(digits) ?? [];
  if (magnitude) {
    const value = BigInt(magnitude.replace(/^0(?=\d)/, "0o")) * (sign === "-" ? -1n : 1n);
    if (value < 2n ** 64n || !magnitude.startsWith("0")) return toJsonInteger(value);
  }
  // Such as a commit's hash that reads as a number too large for a double.
  return FLOAT.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) : text;
}

function valueOf({ type, tag, value, source = "" }: Scalar): unknown {
  if (typeof value === "symbol") return value;
  if (tag === `${YAML_TAG}binary`) return Buffer.from(source, "base64").toString();
  const isTyped = tag ? ["int", "float", "bool", "null"].includes(tag.replace(YAML_TAG, "")) : type === "PLAIN";
  return isTyped ? resolve(source) : source;
}

function documentsIn(text: string): unknown[] {
  // Helm takes a lone CR for a line break, and this parser doesn't.
  const lines = text.replace(/^\uFEFF/, "").replaceAll(/\r\n?/g, "\n");
  return parseAllDocuments(lines, { schema: "failsafe", merge: true, uniqueKeys: false }).map((document): unknown => {
    const [error] = document.errors;
    if (error) throw new Error(error.message.replace(/:?\n[^]*/, ""));
    visit(document, {
      Scalar(role, scalar) {
        const value = valueOf(scalar);
        // A long number that is a key is text in the end, and loses nothing.
        scalar.value = role === "key" && typeof value === "object" ? JSON.stringify(value) : value;
      },
    });
    return document.toJS();
  });
}

function parse(text: string): TypeBlock {
  let documents: unknown[];
  try {
    documents = documentsIn(text).filter((document) => document !== null);
  } catch (error) {
    throw new Error(`${VALUES_TEXT}: ${errorMessage(error)}`);
  }
  if (!documents.every(isMap)) throw new Error(`${VALUES_TEXT}: it must be a YAML map, as in a values file`);
  const flaw = documents.map((document) => depthFlaw(document, VALUES_TEXT)).find(Boolean);
  if (flaw) throw new Error(flaw);
  return documents.reduce(deepMerge, {});
}

/** Throws, naming the field and the line, if Helm would not take the text. `owner` is what to remember it with. */
export function parseValuesText(text: string, owner: TypeBlock): TypeBlock {
  const known = parsed.get(owner) ?? new Map<string, TypeBlock>();
  const values = known.get(text) ?? parse(text);
  parsed.set(owner, known.set(text, values));
  return values;
}
