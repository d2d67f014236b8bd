import { execFile } from "node:child_process";
import { hash } from "node:crypto";
import { mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

export interface HelmRun {
  output: string;
  /** Helm's own words, if it failed. */
  error?: string;
}

export interface HelmWorkspace {
  dir: string;
  /** Returns the file's path. */
  write(name: string, content: string | Uint8Array): Promise<string>;
  run(...args: string[]): Promise<HelmRun>;
}

const TIMEOUT_SECONDS = 120;
const MAX_OUTPUT_MIB = 64;
const WAY_OUT = /^(SSL_CERT_(FILE|DIR)|(HTTPS?|NO)_PROXY)$/i;
const WORKSPACE_PREFIX = `spokewise-helm-${process.pid}-`;
const OWN_PREFIX = `${WORKSPACE_PREFIX}${performance.timeOrigin}-`;

export const chartDigest = (archive: Uint8Array) => `sha256:${hash("sha256", archive, "hex")}`;

/**
 * Runs the real Helm in a folder of its own, which is its home and is removed afterwards. Secrets go into files
 * there, never onto a command line. With `goesOut`, it gets this process's proxy and trusted CAs.
 */
export async function withHelm<T>(
  signal: AbortSignal,
  work: (helm: HelmWorkspace) => Promise<T>,
  { goesOut = false } = {},
): Promise<T> {
  await removeAbandonedWorkspaces();
  const dir = await mkdtemp(join(tmpdir(), OWN_PREFIX));
  const inherited = Object.entries(process.env).filter(([name]) => name === "PATH" || (goesOut && WAY_OUT.test(name)));
  const env = { ...Object.fromEntries(inherited), HOME: dir, TMPDIR: dir };
  const limits = { timeout: TIMEOUT_SECONDS * 1000, maxBuffer: MAX_OUTPUT_MIB * 2 ** 20 };

  const run = (...args: string[]) =>
    new Promise<HelmRun>((resolve, reject) => {
      execFile("helm", args, { cwd: dir, env, signal, killSignal: "SIGKILL", ...limits }, (failure, output, log) => {
        if (!failure) resolve({ output });
        else if (typeof failure.code === "number") resolve({ output, error: lastWords(log) });
        else if (failure.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER")
          reject(new Error(`Helm printed more than ${MAX_OUTPUT_MIB} MiB`));
        else if (failure.killed) reject(new Error(`Helm took more than ${TIMEOUT_SECONDS} s`));
        else if (failure.signal) reject(new Error(`Helm was ended by ${failure.signal}; it may lack memory`));
        else reject(failure);
      }).stdin?.end();
    });

  async function write(name: string, content: string | Uint8Array): Promise<string> {
    await writeFile(join(dir, name), content, { mode: 0o600 });
    return join(dir, name);
  }

  try {
    return await work({ dir, write, run });
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}

/**
 * A container that was killed comes back with the same process ID and the same volume, where what it left would
 * pile up, and in the agent's case count against its memory. A failure to tidy up must not keep Helm from running.
 */
async function removeAbandonedWorkspaces(): Promise<void> {
  const names = await readdir(tmpdir()).catch(() => []);
  const abandoned = names.filter((name) => name.startsWith(WORKSPACE_PREFIX) && !name.startsWith(OWN_PREFIX));
  await Promise.allSettled(abandoned.map((name) => rm(join(tmpdir(), name), { recursive: true })));
}

function lastWords(log: string): string {
  const start = log.search(/^Error: /m);
  const words = start < 0 ? log : log.slice(start + "Error: ".length);
  return words.replaceAll(/\s+/g, " ").trim();
}
