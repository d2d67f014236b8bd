import type { Preview, Previewed } from "../../../proto/service.ts";
import { errorMessage } from "../../../shared/errors.ts";
import type { Keeper } from "../../link/session.ts";
import type { PreviewOptions } from "./preview.ts";

const MAX_WAITING = 8;

/** Answers the hub's previews, one at a time and beside the addons' own work. */
export function withPreviews(keeper: Keeper, options: PreviewOptions): Keeper {
  /** By a key that no addon's name can be. */
  const answers = new Map<string, Previewed>();
  let announce: (key: string) => void = () => {};
  let latest = Promise.resolve();
  let waiting = 0;

  function answer(previewed: Previewed): void {
    answers.set(`preview/${previewed.id}`, previewed);
    announce(`preview/${previewed.id}`);
  }

  async function work(question: Preview): Promise<void> {
    try {
      // Loaded on first use, like the addon types.
      const { preview } = await import("./preview.ts");
      answer(await preview(question, options));
    } catch (error) {
      answer({ id: question.id, diff: "", errors: [errorMessage(error)], notes: [] });
    }
    waiting--;
  }

  return {
    ...keeper,

    begin(onNews) {
      announce = onNews;
      answers.clear();
      return keeper.begin(onNews);
    },

    news(key) {
      const previewed = answers.get(key);
      return answers.delete(key) ? { previewed } : keeper.news(key);
    },

    receive(message) {
      const question = message.preview;
      if (!question) return keeper.receive(message);
      if (waiting >= MAX_WAITING)
        return answer({ id: question.id, diff: "", errors: ["The agent is busy with other diffs"], notes: [] });
      waiting++;
      latest = latest.then(() => work(question));
    },
  };
}
