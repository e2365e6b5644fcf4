import { startFresh } from "./installation.mjs";
import { prepareLoad } from "./load.mjs";
import { against } from "./table.mjs";
import { alternate } from "./timing.mjs";

/** Compares a load's throughput with `single` on a new installation, and gives that one's node. */
export async function compareWithSingle(context, what, load, least) {
  const node = await startFresh(context);
  const control = await prepareLoad(node, context);
  const [ours, plain] = await alternate([load.throughput, control.throughput], context);
  const [share, detail] = [ours.rate / plain.rate, against(ours.rate, plain.rate, "/s")];
  if (least) context.atLeast(`${what}, over single`, share, least, "×", detail);
  else context.note(`${what}, over single`, share, "×", detail);
  return node;
}
