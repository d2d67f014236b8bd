import { styleText } from "node:util";
import type { Command } from "commander";
import type { AddonDiff } from "../diff.ts";
import { durationOption, examples, globalsOf, repeated, targetOf } from "../options.ts";
import { sampleText } from "../rollout-text.ts";
import { note, print, printable, printData } from "../terminal.ts";

/** Those of `kubectl diff`. */
const EXIT = { same: 0, different: 1, trouble: 2 };
const COLOURS: Record<string, "green" | "red" | "cyan" | undefined> = { "+": "green", "-": "red", "@": "cyan" };
const NAMES_SHOWN = 50;

function listed(clusters: string[]): string {
  const names = sampleText({ clusters: clusters.length, sample: clusters.slice(0, NAMES_SHOWN) });
  return `${clusters.length} ${clusters.length === 1 ? "cluster" : "clusters"} (${names})`;
}

function coloured(line: string): string {
  const colour = COLOURS[line.charAt(0)];
  return colour ? styleText(colour, printable(line)) : printable(line);
}

const noteText = (text: string) => styleText("yellow", `# Note: ${printable(text)}`);

function groupText({ clusters, diff, errors, notes }: AddonDiff["groups"][number]): string {
  const noted = notes.map(noteText);
  if (!diff && errors.length === 0) return [`# No change on ${listed(clusters)}`, ...noted].join("\n");
  return [
    styleText("bold", `# On ${listed(clusters)}:`),
    ...errors.map((error) => styleText("red", `# Error: ${printable(error)}`)),
    ...noted,
    ...diff.split("\n").slice(0, -1).map(coloured),
  ].join("\n");
}

function diffText({ addon, isNew, changedFields, notes, gained, lost, groups, unknown, silent }: AddonDiff): string {
  const change = changedFields.length > 0 ? `changes in ${changedFields.join(", ")}` : "is unchanged";
  const lists = { Gains: gained, Loses: lost, "Unknown, since offline:": unknown, "No answer in time from": silent };
  const summary = [
    styleText("bold", `# The Addon ${addon} ${isNew ? "is new" : change}`),
    ...Object.entries(lists).flatMap(([title, clusters]) =>
      clusters.length > 0 ? `# ${title} ${listed(clusters)}` : [],
    ),
    ...notes.map(noteText),
  ];
  return [summary.join("\n"), ...groups.map(groupText)].join("\n\n");
}

function exitCodeOf({ changedFields, groups, silent }: AddonDiff): number {
  if (silent.length > 0 || groups.some(({ errors }) => errors.length > 0)) return EXIT.trouble;
  return changedFields.length > 0 || groups.some(({ diff }) => diff) ? EXIT.different : EXIT.same;
}

async function diffCommand(flags: { filename: string[]; serverSide?: boolean; timeout: number }, command: Command) {
  const [hub, { diffAddon, readProposals }] = await Promise.all([targetOf(command), import("../diff.ts")]);
  const { proposals, ignored } = await readProposals(hub, flags.filename, flags.serverSide ?? false);
  if (ignored.length > 0) note(`Left out of the diff: ${printable(ignored.join(", "))}`);
  const diffs: AddonDiff[] = [];
  for (const proposal of proposals) diffs.push(await diffAddon(hub, proposal, flags.timeout));
  const { output } = globalsOf(command);
  if (output) printData(output, diffs);
  else print(diffs.map(diffText).join("\n\n"));
  process.exitCode = Math.max(...diffs.map(exitCodeOf));
}

export function addDiffCommand(program: Command): void {
  program
    .command("diff")
    .description(
      "show what applying Addons would change on each cluster; exit with 0 for nothing, 1 for changes, 2 for errors",
    )
    .requiredOption("-f, --filename <file>", 'a file, a folder, or "-" for standard input; may be repeated', repeated)
    .option("--server-side", 'as "kubectl apply --server-side" would')
    .addOption(durationOption("--timeout <duration>", "how long to wait for the agents", "1m"))
    .addHelpText(
      "after",
      examples("spokewise diff -f addon.yaml", "kustomize build fleet | spokewise diff -f - -o json"),
    )
    .exitOverride(({ exitCode }) => process.exit(exitCode && EXIT.trouble))
    .action((flags: Parameters<typeof diffCommand>[0], command: Command) =>
      diffCommand(flags, command).catch((error: unknown) => {
        process.exitCode = EXIT.trouble;
        throw error;
      }),
    );
}
