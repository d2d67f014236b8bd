import { InvalidArgumentError, type Command } from "commander";
import type { Addon } from "../../../shared/api/addon.ts";
import type { RolloutStatus } from "../../../shared/api/rollout-status.ts";
import { HUB_NAMESPACE } from "../../../shared/names.ts";
import { rolloutProgress } from "../../rollout/progress.ts";
import { dnsLabel, durationOption, examples, globalsOf, targetOf } from "../options.ts";
import { historyText, progressText, removalText, sampleText } from "../rollout-text.ts";
import { confirm, print, printable, printData } from "../terminal.ts";

async function open(name: string, command: Command) {
  const [hub, rollouts] = await Promise.all([targetOf(command), import("../rollout.ts")]);
  return { ...rollouts, hub, addon: await rollouts.readAddon(hub, name), output: globalsOf(command).output };
}

function revisionNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('It must be a number from "spokewise rollout history".');
  return Number(text);
}

function report(status: RolloutStatus, command: Command): void {
  const { output } = globalsOf(command);
  if (output) printData(output, status);
  else print(printable(status.message));
}

async function statusCommand(
  name: string,
  flags: { watch: boolean; timeout: number },
  command: Command,
): Promise<void> {
  const { hub, output, followAddon, currentRollout } = await open(name, command);
  const isLive = flags.watch && !output && process.stdout.isTTY;
  let told = "";

  function look(addon: Addon | undefined) {
    const pendingRemoval = addon?.status?.pendingRemoval;
    const onlyRemoval = pendingRemoval && (!addon.spec.rollout || addon.metadata.deletionTimestamp);
    const rollout = onlyRemoval ? undefined : currentRollout(addon);
    const progress = addon && rolloutProgress(addon);
    if (!rollout && !pendingRemoval) return undefined;
    const text = [rollout && progress && progressText(progress, rollout), pendingRemoval && removalText(pendingRemoval)]
      .filter(Boolean)
      .join("\n\n");
    const isMoving = !pendingRemoval && (rollout?.phase === "Progressing" || rollout?.phase === "RollingBack");
    if (isLive) console.clear();
    if (!flags.watch || !isMoving) return { rollout, pendingRemoval, text };
    // A log gets a line for each change, where a terminal gets the table drawn again.
    const news = isLive ? text : printable(`${progress?.succeeded}/${progress?.clusters} ${progress?.message}`);
    if (!output && (isLive || news !== told)) print((told = news));
    return undefined;
  }

  const { rollout, pendingRemoval, text } = await followAddon(hub, name, flags.timeout, look);
  if (output) printData(output, { ...rollout, pendingRemoval });
  else print(text);
  if (flags.watch && (pendingRemoval || rollout?.phase !== "Complete")) process.exitCode = 1;
}

async function historyCommand(name: string, flags: { revision?: number }, command: Command): Promise<void> {
  const { hub, output, awaitRollout } = await open(name, command);
  const status = await awaitRollout(hub, name);
  if (flags.revision === undefined) return output ? printData(output, status.revisions) : print(historyText(status));
  const { controllerRevisions } = await import("../../rollout/revision-store.ts");
  const entry = status.revisions.find(({ revision }) => revision === flags.revision);
  const stored = entry && (await hub.kube.get(controllerRevisions, { name: entry.name, namespace: HUB_NAMESPACE }));
  if (!stored) throw new Error(`There is no revision ${flags.revision}`);
  printData(output ?? "yaml", stored.data);
}

async function pauseCommand(name: string, _: object, command: Command): Promise<void> {
  const { hub, request } = await open(name, command);
  report(await request(hub, name, "pause"), command);
}

async function resumeCommand(name: string, _: object, command: Command): Promise<void> {
  const { hub, addon, request, confirmRemoval } = await open(name, command);
  const { pendingRemoval, rollout } = addon.status ?? {};
  if (!pendingRemoval) return report(await request(hub, name, "resume"), command);
  const what = `${pendingRemoval.edit ? `objects of ${name}` : name} from ${sampleText(pendingRemoval)}`;
  const isPaused = rollout?.phase === "Paused";
  // Whoever means only to end the pause must not confirm a removal unawares.
  if (isPaused) await confirm(`This also removes ${what}. Go on?`, globalsOf(command));
  await confirmRemoval(hub, name);
  if (isPaused) await request(hub, name, "resume");
  const { output } = globalsOf(command);
  if (output) printData(output, { confirmedRemoval: pendingRemoval });
  else print(`Removing ${what}`);
}

async function undoCommand(name: string, { toRevision }: { toRevision?: number }, command: Command): Promise<void> {
  const { hub, request } = await open(name, command);
  report(await request(hub, name, toRevision === undefined ? "undo" : `undo=${toRevision}`), command);
}

export function addRolloutCommands(program: Command): void {
  const rollout = program.command("rollout").description("follow and steer an Addon's way through its waves");
  const subcommand = (name: string, description: string, ...shown: string[]) =>
    rollout
      .command(name)
      .description(description)
      .argument("<addon>", "the Addon's name", dnsLabel)
      .addHelpText("after", examples(...shown.map((words) => `spokewise rollout ${name} ${words}`)));

  subcommand("status", "follow the rollout until it stops; exit with 1 unless it is complete", "ingress --timeout 1h")
    .option("--no-watch", "show how it stands, and exit with 0")
    .addOption(durationOption("--timeout <duration>", "give up after this long; 0s is never", "0s"))
    .action(statusCommand);
  subcommand("history", "list the revisions, or show one", "ingress", "ingress --revision 3")
    .option("--revision <number>", "show this one's spec", revisionNumber)
    .action(historyCommand);
  subcommand("pause", "update no further cluster; a failure is still rolled back", "ingress").action(pauseCommand);
  subcommand("resume", "go on after a pause, try again after a rollback, or confirm a removal", "ingress").action(
    resumeCommand,
  );
  subcommand(
    "undo",
    "go back to the last good revision, leaving the spec as it is",
    "ingress",
    "ingress --to-revision 3",
  )
    .option("--to-revision <number>", "go back to this one", revisionNumber)
    .action(undoCommand);
}
