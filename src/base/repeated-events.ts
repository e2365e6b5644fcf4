/** Counts the events of a publish that were there already. The body cannot: it is the first answer again. */
export const REPEATED_EVENTS_HEADER = "waybill-repeated-events";
