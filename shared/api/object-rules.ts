import * as z from "zod";

const pattern = (what: string) =>
  z.string().max(253).optional().describe(`${what}, or a regular expression for the whole of it.`);

const target = z.object({
  group: pattern("The API group"),
  version: pattern("The API version"),
  kind: pattern("The kind"),
  namespace: pattern("The namespace"),
  name: pattern("The name"),
  labelSelector: z.string().max(1024).optional().describe("As for kubectl's -l, on the labels in the manifest."),
});

export const TARGET_FIELDS = Object.keys(target.shape);

const rule = z.object({
  target: target.describe("The objects that this rule is for, as in Kustomize. {} is all of the addon's."),
  ignore: z
    .array(
      z
        .string()
        .max(512)
        .regex(/^\/.+$/),
    )
    .max(64)
    .optional()
    .describe("JSON pointers, such as /spec/replicas, to fields that are set at creation and then left alone."),
  recreate: z
    .boolean()
    .optional()
    .describe(
      "Delete and create the object when a field changes that can't be updated. Default: only Jobs and role bindings. Never for Namespaces, CRDs and volumes.",
    ),
  strict: z.boolean().optional().describe("Also remove the fields that people add by hand."),
});

export const objectRules = z
  .array(rule)
  .max(128)
  .describe("How some of the addon's objects are treated. Where rules differ on one object, the last one counts.");

export type ObjectRule = z.output<typeof rule>;
