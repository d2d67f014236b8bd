// Results as Markdown: a table, then the details.
import { KEPT_BY_POLICY, type Observation } from "./by-design.ts";
import type { Result, Step } from "./check.ts";

const STEPS: Record<Step, string> = {
  install: "Differences after install",
  upgrade: "Differences after upgrade",
  idle: "Writes while idle",
  removal: "Leftovers",
};
const EXAMPLES = 3;

const observationsOf = ({ steps }: Result) => Object.values(steps).flatMap(({ observations }) => observations);
const findingsIn = (observations: Observation[]) => observations.filter(({ byDesign }) => !byDesign);
export const countFindings = (result: Result) => findingsIn(observationsOf(result)).length;

function designedIn(result: Result): { reason: string; texts: string[] }[] {
  const designed = observationsOf(result).filter(({ byDesign }) => byDesign);
  const groups = [...Map.groupBy(designed, ({ byDesign }) => byDesign)];
  return groups.map(([reason, all]) => ({ reason, texts: [...new Set(all.map(({ text }) => text))] }));
}

function rowOf(result: Result): (string | number | undefined)[] {
  const { name, version, objects, changed, forced, steps } = result;
  const cells = Object.keys(STEPS).map((id) => {
    const cell = steps[id] && (steps[id].failure ?? findingsIn(steps[id].observations).length);
    return id === "upgrade" && forced ? `${cell} (${forced.tool} needed force)` : cell;
  });
  const designed = designedIn(result).flatMap(({ texts }) => texts);
  const kept = steps.removal?.observations.filter(({ byDesign }) => byDesign === KEPT_BY_POLICY).length;
  return [name, version, objects, changed, ...cells, kept, designed.length - (kept ?? 0)];
}

function detailsOf(result: Result): string[] {
  const findings = Object.entries(result.steps).flatMap(([id, { observations }]) =>
    findingsIn(observations).map(({ text }) => `- **${id}**: \`\` ${text} \`\``),
  );
  const designed = designedIn(result).map(({ reason, texts }) => {
    const more = texts.length > EXAMPLES ? [`and ${texts.length - EXAMPLES} more`] : [];
    const examples = [...texts.slice(0, EXAMPLES).map((text) => `\`\` ${text} \`\``), ...more];
    return [`- By design: ${reason}`, ...examples.map((text) => `  - ${text}`)].join("\n");
  });
  const { tool, error } = result.forced ?? {};
  const forced = tool ? [`- ${tool} failed to upgrade without \`--force-conflicts\`: \`\` ${error} \`\``] : [];
  const lines = [...findings, ...forced, ...designed];
  return lines.length > 0 ? [`## ${result.name}`, lines.join("\n")] : [];
}

export function toMarkdown(results: Result[]): string {
  const head = [
    "Addon",
    "Chart version",
    "Objects",
    "Changed by upgrade",
    ...Object.values(STEPS),
    "Kept by `Delete`",
    "Other by design",
  ];
  const rows = [head, head.map(() => "---"), ...results.map(rowOf)];
  const table = rows.map((cells) => `| ${cells.map((cell) => cell ?? "–").join(" | ")} |`).join("\n");
  const troubled = results.filter(countFindings).map(({ name }) => name);
  const verdict =
    troubled.length > 0
      ? `Findings in ${troubled.length} of ${results.length}: ${troubled.join(", ")}.`
      : "No findings.";
  return [table, verdict, ...results.flatMap(detailsOf)].join("\n\n");
}
