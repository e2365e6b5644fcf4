import type { Profile } from "./profile.js";

export const MINUTE = 60;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const EVERY_FAILURE = ["1xx", "3xx", "4xx", "5xx", "6xx", "7xx", "8xx", "9xx"];

/** What a profile has where it says nothing. */
export const DEFAULTS: Omit<Profile, "name" | "secret" | "signedText" | "signature" | "envelope"> =
  {
    headers: {},
    headerFamilies: [],
    defaultEventTypes: ["*"],
    testEvent: { type: "endpoint.test", data: { test: true } },
    timeoutSeconds: 20,
    retrySchedule: [
      5,
      5 * MINUTE,
      30 * MINUTE,
      2 * HOUR,
      5 * HOUR,
      10 * HOUR,
      14 * HOUR,
      20 * HOUR,
      DAY,
    ],
    statuses: { retry: EVERY_FAILURE, disable: [] },
    defaultOverlapSeconds: null,
    editCancelsPending: false,
    allowsUnsigned: false,
    urlRules: {},
  };
