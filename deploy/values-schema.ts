// A chart's values.yaml is the source of its schema: each default gives a type, and the comment above it a description.
import { readFileSync } from "node:fs";
import { isMap, parseDocument, type Node, type Scalar, type YAMLMap } from "yaml";
import { ADDON_TYPE_NAMES } from "../shared/api/addon-types/index.ts";
import { DURATION } from "../shared/duration.ts";
import { DNS_LABEL } from "../shared/names.ts";

export const CHARTS = ["hub", "agent"] as const;

type Schema = Record<string, unknown>;

const strings = { additionalProperties: { type: "string" } };
const objects = { items: { type: "object" } };
const duration = { pattern: DURATION.source };

/** What a default can't say, by the end of a value's path. Such a value's fields are not inferred. */
const REFINEMENTS: Record<string, Schema> = {
  addresses: { items: { type: "string", pattern: "^[^/,]+:[0-9]+$" } },
  allow: { items: { enum: ADDON_TYPE_NAMES } },
  annotations: strings,
  certificateLifetime: duration,
  // When it is empty, the template says what to do.
  clusterName: { pattern: `^$|${DNS_LABEL.source}` },
  gibibytes: { minimum: 1 },
  handoverWait: duration,
  headers: strings,
  labels: strings,
  leaseDuration: duration,
  logLevel: { enum: ["trace", "debug", "info", "warn", "error", "fatal", "silent"] },
  mebibytesPerSecond: { type: "number", exclusiveMinimum: 0 },
  nodePort: { minimum: 0, maximum: 65_535 },
  nodeSelector: strings,
  port: { minimum: 1, maximum: 65_535 },
  readers: objects,
  removalDeadline: duration,
  replicas: { minimum: 0 },
  resources: {},
  "service.type": { enum: ["LoadBalancer", "NodePort", "ClusterIP"] },
  tolerations: objects,
};

function typeOf(value: unknown): Schema {
  if (Array.isArray(value)) return { type: "array", items: { type: "string" } };
  return { type: Number.isInteger(value) ? "integer" : typeof value };
}

function objectOf(map: YAMLMap, path: string, more: Record<string, Schema> = {}): Schema {
  const fields = map.items.map((pair, index): [string, Schema] => {
    const key = pair.key as Scalar<string>;
    // The parser gives the comment above a nested map's first key to the map.
    const comment = key.commentBefore ?? (index === 0 ? map.commentBefore : undefined);
    const description = comment?.trim().replaceAll(/\s*\n\s*/g, " ");
    return [key.value, { description, ...schemaOf(pair.value as Node, `${path}.${key.value}`) }];
  });
  // To Helm, a value that is left blank means to drop the default, and a template would go on without it.
  const required = fields.flatMap(([name, field]) =>
    field.default && typeof field.default !== "object" ? [name] : [],
  );
  return {
    type: "object",
    additionalProperties: false,
    required,
    properties: { ...Object.fromEntries(fields), ...more },
  };
}

function schemaOf(node: Node, path: string): Schema {
  const [, refinement] = Object.entries(REFINEMENTS).find(([end]) => path.endsWith(`.${end}`)) ?? [];
  if (isMap(node) && node.items.length > 0 && !refinement) return objectOf(node, path);
  const value: unknown = node.toJSON();
  return { ...typeOf(value), default: value, ...refinement };
}

export function valuesSchema(chart: (typeof CHARTS)[number]): Schema {
  const { contents } = parseDocument(readFileSync(new URL(`charts/${chart}/values.yaml`, import.meta.url), "utf8"));
  const global = { description: "Helm passes it to a subchart. Nothing here reads it.", type: "object" };
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    $comment: 'Made by "npm run generate" from values.yaml.',
    ...objectOf(contents as YAMLMap, "", { global }),
  };
}
