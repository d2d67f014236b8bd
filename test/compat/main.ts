// npm run compat -- FOLDER [--only a,b] [--idle SECONDS]
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { exitWith } from "../../deploy/launcher/hand-over.js";
import { countFindings, toMarkdown } from "./report.ts";
import { runCompat } from "./run.ts";

await exitWith(async () => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { only: { type: "string" }, idle: { type: "string", default: "3" } },
  });
  if (positionals.length !== 1) throw new Error("Usage: npm run compat -- FOLDER [--only a,b] [--idle SECONDS]");
  const idleSeconds = Number(values.idle);
  if (!(idleSeconds > 0 && idleSeconds <= 3600)) throw new Error("--idle takes seconds, above 0 and up to 3600");

  const progress = (text: string) => console.error(`${process.uptime().toFixed(0).padStart(4)} s  ${text}`);
  const results = await runCompat({
    // npm runs a script in the package's folder, and says here where it was called.
    folder: resolve(process.env.INIT_CWD ?? "", positionals[0]),
    only: values.only?.split(","),
    idleMs: idleSeconds * 1000,
    onStep: (name, step) => progress(`${name}: ${step}`),
    onResult: (result) => progress(`${result.name}: findings: ${countFindings(result)}`),
  });
  console.log(toMarkdown(results));
  return results.some(countFindings) ? 1 : 0;
});
