import * as z from "zod";
import type { AddonTypeDefinition } from "./definition.ts";

const text = z.string().min(1).max(253);

/** With no user or password in it: those belong in a Secret. */
const address = (schemes: string) =>
  z
    .string()
    .max(2048)
    .regex(new RegExp(`^(${schemes}://[^\\s@/]+(/\\S*)?|\\$\\{values\\.\\S+)$`));

const ONE_SOURCE = "set exactly one of: oci; repository with name and version; archive";

export const chartSource = z
  .object({
    oci: address("oci").optional().describe("Such as oci://registry.example/charts/app:1.2.3, or …/app@sha256:…"),
    repository: address("https?").optional().describe("The URL of a chart repository."),
    name: text.optional().describe("The chart's name in the repository."),
    version: text.optional().describe("The chart's version. A range is resolved once."),
    archive: z.string().min(1).optional().describe("The output of `helm package`, in base64."),
    secretRef: z
      .object({ name: text })
      .optional()
      .describe(
        "A Secret in spokewise-secrets, with any of: username and password; .dockerconfigjson; ca.crt; tls.crt and tls.key. It stays on the hub.",
      ),
    plainHttp: z.boolean().optional().describe("Reach the OCI registry without TLS."),
  })
  .refine(
    ({ oci, repository, name, version, archive }) =>
      [oci, repository, archive].filter(Boolean).length === 1 && (repository ? name && version : !name),
    ONE_SOURCE,
  )
  .meta({
    description: "Where the hub gets the chart. It does so once, and keeps it until this changes.",
    "x-kubernetes-validations": [
      {
        rule: "[has(self.oci), has(self.repository), has(self.archive)].exists_one(given, given) && (has(self.repository) ? has(self.name) && has(self.version) : !has(self.name))",
        message: ONE_SOURCE,
      },
    ],
  });

/** A DNS label, or text that becomes one when a cluster's values are put in. */
const label = (length: number) =>
  z
    .string()
    .max(253)
    .regex(new RegExp(`^([a-z0-9]([-a-z0-9]{0,${length - 2}}[a-z0-9])?|.*\\$\\{.+)$`));

const valuesReference = z.object({
  name: text.describe("A Secret in spokewise-secrets."),
  key: text.default("values.yaml"),
  targetPath: text
    .optional()
    .describe('Puts the key\'s text at this path, such as "auth.password". Default: the key holds YAML to merge.'),
});

const schema = z
  .object({
    chart: chartSource,
    namespace: label(63).optional().describe("The release's namespace, made if missing. Default: the Addon's name."),
    releaseName: label(53).optional().describe("Default: the Addon's name."),
    valuesFrom: z.array(valuesReference).max(32).optional().describe("Values from the hub's Secrets, in order."),
    valuesText: z
      .string()
      .max(512 * 1024)
      .optional()
      .describe("A values file as text, in which a null survives kubectl. It wins over valuesFrom."),
    values: z.looseObject({}).optional().describe("They win over valuesText and valuesFrom."),
  })
  .describe("A Helm chart, fetched by the hub and rendered on each cluster.");

export const helm: AddonTypeDefinition<typeof schema> = {
  schema,
  secretNames: ({ valuesFrom = [] }) => valuesFrom.map(({ name }) => name),
  readsClusterLabels: true,
};

export type ChartSource = z.output<typeof chartSource>;

/** A chart's content, as the hub has pinned it. */
export interface PinnedChart {
  /** The archive's SHA-256, as `sha256:HEX`. */
  digest: string;
  size: number;
  name: string;
  version: string;
}

/** As the agent gets it: the payload's `chart` stands for the source, and `valuesText` is merged into `values`. */
export type HelmSpec = Omit<z.output<typeof schema>, "chart" | "valuesText">;
