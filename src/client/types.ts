import type { Static } from "@sinclair/typebox";
import type * as schemas from "../api/schemas/common.js";

/** `limit` is the size of each page, and `cursor` is where the list starts. */
export type PageQuery = Static<typeof schemas.PageQuery>;

/** An object, or its JSON text, which is passed on exactly as it is written. */
export type JsonInput = object | string;

export type JsonObject = Record<string, unknown>;

/** Lets a `Date` stand for `since` and `until`. */
export type WithDates<Given> = {
  [Name in keyof Given]: Name extends "since" | "until" ? Given[Name] | Date : Given[Name];
};
