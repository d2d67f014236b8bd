// npm run chaos -- --seed N [--minutes M] [--faults F]: edits among faults, until the first of the two limits.
// npm run chaos -- --seed N --steps S: the same edits with no faults, and a check after each.
import { parseArgs } from "node:util";
import { runModel } from "../model/run.ts";
import { runChaos, total } from "./run.ts";

const MAX_MINUTES = 600;
const text = { type: "string" };
const { values } = parseArgs({
  options: { seed: { ...text, default: "1" }, minutes: text, faults: text, steps: text },
});
const { seed } = values;

function countOf(flag) {
  if (values[flag] === undefined) return undefined;
  if (!/^[1-9]\d*$/.test(values[flag])) throw new Error(`--${flag} takes a whole number above 0`);
  return Number(values[flag]);
}

const [steps, faultLimit] = [countOf("steps"), countOf("faults")];
const minutes = Number(values.minutes ?? (faultLimit ? 60 : 2));
if (!(minutes > 0 && minutes <= MAX_MINUTES)) throw new Error(`--minutes takes a number above 0, up to ${MAX_MINUTES}`);
if (steps && (faultLimit || values.minutes))
  throw new Error("--steps runs with no faults, and for as long as it takes");

if (steps) {
  console.table(await runModel({ seed, steps, onStep: (number, kind) => console.log(`${number}. ${kind}`) }));
} else {
  const onRound = ({ edits, faults, keptUids }) =>
    console.log(`Settled as asked after ${total(edits)} edits and ${total(faults)} faults, with ${keptUids} UIDs kept`);
  const { edits, faults } = await runChaos({ seed, durationMs: minutes * 60_000, faultLimit, onRound });
  console.table({ ...edits, ...faults });
}
