import { parseAllDocuments, visit } from "yaml";
import type { HelmSpec } from "../../../shared/api/addon-types/helm.ts";
import { decodeSecretData } from "../../../shared/kube/resources.ts";
import { PlanError, type AddonInput } from "../../addons/addon-type.ts";

/** Helm merges these in order. Its errors name the file. */
export interface ValuesFile {
  name: string;
  text: string;
}

/** JSON that YAML reads alike: YAML refuses or folds some characters that JSON leaves as they are. */
export function toYamlSafeJson(data: unknown): string {
  return JSON.stringify(data).replaceAll(
    /[\u007F-\u009F\u2028\u2029\uFEFF\uFFFE\uFFFF]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function secretTexts({ spec, secrets }: AddonInput<HelmSpec>) {
  return (spec.valuesFrom ?? []).map((reference) => {
    const { name, key } = reference;
    const data = decodeSecretData({ data: secrets[name] });
    const text = Object.hasOwn(data, key) ? data[key] : undefined;
    if (text === undefined) {
      const keys = Object.keys(data).join(", ") || "none";
      throw new PlanError("ValuesInvalid", `The Secret ${name} has no key ${key}. Its keys are: ${keys}`);
    }
    return { ...reference, text };
  });
}

export function valuesFiles(input: AddonInput<HelmSpec>): ValuesFile[] {
  const fromSecrets = secretTexts(input).map(({ targetPath, text }, index) => {
    const name = `valuesFrom[${index}]`;
    if (!targetPath) return { name, text };
    const keys = targetPath.split(/(?<!\\)\./).map((key) => key.replaceAll("\\.", "."));
    return { name, text: toYamlSafeJson(keys.reduceRight((value: unknown, key) => ({ [key]: value }), text)) };
  });
  return [...fromSecrets, { name: "values", text: toYamlSafeJson(input.spec.values ?? {}) }];
}

/** The single values in the Secrets' YAML, any of which an error or an object may quote. */
export function confidentialValues(input: AddonInput<HelmSpec>): string[] {
  const found: string[] = [];
  for (const { text } of secretTexts(input)) {
    found.push(text.trim());
    // Helm takes a lone CR for a line break, and this parser doesn't.
    for (const document of parseAllDocuments(text.replaceAll(/\r\n?/g, "\n"), { schema: "failsafe" })) {
      visit(document, {
        Scalar(role, { value }) {
          if (role !== "key") found.push(String(value).trim());
        },
        // A password that begins with * and lacks quotes.
        Alias: (_, { source }) => void found.push(source),
      });
    }
  }
  // An error comes on one line, and may quote a value with escapes.
  const forms = found.flatMap((value) => [value, value.replaceAll(/\s+/g, " "), JSON.stringify(value).slice(1, -1)]);
  return [...new Set(forms)].filter((value) => !/^(.{0,3}|true|false|null)$/.test(value));
}
