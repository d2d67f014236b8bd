import { digest } from "../../shared/hash.ts";

export function seededRandom(seed) {
  let draws = 0;
  const below = (bound) => Number.parseInt(digest(`${seed} ${draws++}`).slice(0, 8), 16) % bound;
  const decks = new Map();
  return {
    below,
    /** Undefined if there are no choices. */
    pick: (choices) => choices[below(choices.length)],
    oneIn: (count) => below(count) === 0,
    /** A key of a table whose values begin with their weights. They are dealt as cards are, so that rare ones come too. */
    deal(table) {
      const cards = ([key, [weight]]) => Array(weight).fill(key);
      if (!decks.get(table)?.length) decks.set(table, Object.entries(table).flatMap(cards));
      const deck = decks.get(table);
      return deck.splice(below(deck.length), 1)[0];
    },
  };
}
