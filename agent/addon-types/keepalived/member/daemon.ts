// keepalived, as a child process.
import { execFile, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { errorMessage } from "../../../../shared/errors.ts";
import type { Logger } from "../../../../shared/log.ts";
import { replaceFile } from "./files.ts";

export type Daemon = ReturnType<typeof startDaemon>;

const PATIENCE_MS = 10_000;
/** A lone unicast member hears its own adverts. */
const NOISE = "equal priority advert received from remote host with our IP address";

/** Throws, in keepalived's words, unless it accepts the configuration on this node. */
export async function testConfig(dir: string, text: string): Promise<void> {
  const file = join(dir, "candidate.conf");
  replaceFile(file, text);
  try {
    await promisify(execFile)("keepalived", ["--config-test", `--use-file=${file}`], { timeout: PATIENCE_MS });
  } catch (error) {
    const [complaint] = (error as { stderr?: string }).stderr?.trim().split("\n") ?? [];
    throw new Error(`keepalived refuses the configuration: ${complaint || errorMessage(error)}`);
  }
}

export function startDaemon(dir: string, text: string, log: Logger) {
  const [file, pidFile, childPidFile] = [
    join(dir, "keepalived.conf"),
    join(dir, "keepalived.pid"),
    join(dir, "vrrp.pid"),
  ];
  // In a new container, the number in an old file may be another process's.
  for (const stale of [pidFile, childPidFile]) rmSync(stale, { force: true });
  replaceFile(file, text);
  // Without respawning, any crash comes back to the supervisor, which knows what was left behind.
  const flags = ["--dont-fork", "--dont-respawn", "--vrrp", "--log-console", "--no-syslog"];
  const child = spawn(
    "keepalived",
    [...flags, `--use-file=${file}`, `--pid=${pidFile}`, `--vrrp_pid=${childPidFile}`],
    {
      env: { ...process.env, TMPDIR: dir },
      stdio: ["ignore", "ignore", "pipe"],
    },
  );
  const news = new EventEmitter();
  let lastWords = "";
  createInterface({ input: child.stderr }).on("line", (line) => {
    lastWords = line.replace(/^.{24}: /, "");
    if (!line.includes(NOISE)) log.info({ line: lastWords }, "keepalived");
    if (/^(Startup|Reload) complete$/.test(lastWords)) news.emit("loaded");
  });
  // Its output closes only when the VRRP process has ended too.
  const ended = new Promise<string>((resolve) => {
    child.on("error", (error) => resolve(error.message));
    child.on("close", (code, signal) => resolve(`${signal ?? `exit code ${code}`}, after "${lastWords}"`));
  });

  async function untilLoaded(): Promise<void> {
    const loaded = once(news, "loaded", { signal: AbortSignal.timeout(PATIENCE_MS) }).then(
      () => undefined,
      () => `did not load its configuration in ${PATIENCE_MS / 1000} s`,
    );
    const failure = await Promise.race([loaded, ended.then((cause) => `ended: ${cause}`)]);
    if (!failure) return;
    child.kill("SIGTERM");
    throw new Error(`keepalived ${failure}`);
  }

  return {
    ended,
    started: untilLoaded(),
    reload(next: string): Promise<void> {
      replaceFile(file, next);
      child.kill("SIGHUP");
      return untilLoaded();
    },
    /** It tells the others as it goes, so they take over at once. */
    async stop(): Promise<void> {
      child.kill("SIGTERM");
      await ended;
    },
  };
}
