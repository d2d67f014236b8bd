import { digest } from "../../shared/hash.ts";

export function seededRandom(seed) {
  let draws = 0;
  const below = (bound) => Number.parseInt(digest(`${seed} ${draws++}`).slice(0, 8), 16) % bound;
  /** Undefined if there are no choices. */
  const pick = (choices) => choices[below(choices.length)];
  return {
    below,
    pick,
    oneIn: (count) => below(count) === 0,
    /** A key of a table whose values begin with their weights. */
    weighted: (table) => pick(Object.entries(table).flatMap(([key, [weight]]) => Array(weight).fill(key))),
  };
}
