/** A flag, variable or file that the operator must fix. It is shown as its message alone. */
export class SetupError extends Error {}
