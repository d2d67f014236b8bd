import { styleText } from "node:util";
import { stringify } from "yaml";
import { errorMessage } from "../../shared/errors.ts";
import { asBigInt } from "../../shared/json.ts";

export type OutputFormat = "json" | "yaml";
type Style = Parameters<typeof styleText>[0];

/** Spokes write some of what is shown, and must not be able to drive the operator's terminal. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (character) => (/\s/.test(character) ? " " : "\ufffd"));
}

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** For people. It goes to standard error, so that a pipe gets only the result. */
export function note(text: string): void {
  process.stderr.write(`${text}\n`);
}

export function printData(format: OutputFormat, data: unknown): void {
  print(format === "json" ? JSON.stringify(data, null, 2) : toYaml(data).trimEnd());
}

export function toYaml(data: unknown): string {
  return stringify(data, asBigInt, { compat: "yaml-1.1", lineWidth: 0, aliasDuplicateObjects: false });
}

export type Cell = string | { text: string; style: Style };

/** Columns as kubectl lays them out. Colour is left out when piped or under NO_COLOR. */
export function table(header: string[], body: Cell[][]): string {
  const rows = [header, ...body].map((row) =>
    row.map((cell) =>
      typeof cell === "string" ? { text: printable(cell), style: undefined } : { ...cell, text: printable(cell.text) },
    ),
  );
  const widths = header.map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, row[column]?.text.length ?? 0), 0),
  );
  const line = (row: (typeof rows)[number]) =>
    row
      .map(
        ({ text, style }, column) =>
          (style ? styleText(style, text) : text) + " ".repeat((widths[column] ?? 0) - text.length),
      )
      .join("   ");
  return rows.map((row) => line(row).trimEnd()).join("\n");
}

/** Runs a step that takes a while, saying what it is and how long it took. */
export async function step<T>(title: string, work: () => Promise<T>): Promise<T> {
  const style = (colour: Style, text: string) => styleText(colour, text, { stream: process.stderr });
  const startedAt = performance.now();
  note(`${style("cyan", "…")} ${title}`);
  const result = await work();
  note(`${style("green", "✓")} ${title} ${style("dim", `(${((performance.now() - startedAt) / 1000).toFixed(1)} s)`)}`);
  return result;
}

/** Throws unless the operator agrees, or has with --yes. */
export async function confirm(question: string, { yes }: { yes?: boolean }): Promise<void> {
  if (yes) return;
  if (!process.stdin.isTTY) throw new Error(`${question} There is no terminal to ask on, so say it with --yes`);
  const prompts = await import("@clack/prompts");
  if ((await prompts.confirm({ message: question, initialValue: false, output: process.stderr })) !== true)
    throw new Error("Nothing was changed");
}

const QUIET_WAIT_MS = 5000;

/** Wraps a check that is being waited for, so that a wait of more than a moment says what is in its way. */
export function tellingObstacles<T>(check: () => Promise<T>): () => Promise<T> {
  const quietUntil = performance.now() + QUIET_WAIT_MS;
  const told = new Set([""]);
  return () =>
    check().catch((error: unknown) => {
      const obstacle = errorMessage(error);
      if (performance.now() > quietUntil && !told.has(obstacle)) {
        told.add(obstacle);
        note(`  ${printable(obstacle)}`);
      }
      throw error;
    });
}
