import type { EventType } from "waybill/client";
import { capitalised } from "../text/format.js";
import { groupedBy } from "../text/lists.js";

/** Event types under the first word of their names. */
export function familiesOf(types: readonly EventType[]): [title: string, members: EventType[]][] {
  return groupedBy(types, ({ name }) => capitalised(name.replace(/\..*/, "").replaceAll("_", " ")));
}
