import { MIB } from "../base/sizes.js";
import type { Erasable } from "../store/erasure.js";

export const EVENTS_PER_READ = 1000;
const BYTES_PER_STEP = 2 * MIB;
/** What erasing a row costs, in bytes of data that would take as long. */
const BYTES_PER_ROW = 1024;

/** Splits events into runs that each make a short commit, which publishers hardly wait behind. */
export function* inSmallSteps<Event extends Erasable>(
  events: readonly Event[],
): Generator<Event[]> {
  let step: Event[] = [];
  let bytes = 0;
  for (const event of events) {
    step.push(event);
    bytes += event.size + BYTES_PER_ROW * (1 + event.deliveryCount);
    if (bytes < BYTES_PER_STEP) continue;
    yield step;
    step = [];
    bytes = 0;
  }
  if (step.length > 0) yield step;
}
