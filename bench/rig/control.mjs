import { startFresh } from "./installation.mjs";
import { prepareLoad } from "./load.mjs";
import { against } from "./table.mjs";
import { alternate } from "./timing.mjs";

/** A round ends with waiting and asking, which is no throughput. In a long one, that weighs little. */
export const LONG = 4;

/** Compares a load's throughput with `single` on a new installation, and gives that one's node. */
export async function compareWithSingle(context, what, load, least) {
  const node = await startFresh(context);
  const control = await prepareLoad(node, context);
  const measures = [load, control].map((it) => () => it.throughput(LONG * context.seconds));
  const [ours, plain] = await alternate(measures, {
    ...context,
    warmUps: Math.min(context.warmUps, 2),
  });
  const [share, detail] = [ours.rate / plain.rate, against(ours.rate, plain.rate, "/s")];
  if (least) context.atLeast(`${what}, over single`, share, least, "×", detail);
  else context.note(`${what}, over single`, share, "×", detail);
  return node;
}
