/** Requests a second. */
export const DEFAULT_KEY_RATE_LIMIT = 200;
/** Failures a minute. */
export const DEFAULT_SIGN_IN_LIMIT = 100;
