import { Listing, type Page } from "./listing.js";
import type { ApiRequest, CallOptions, Transport } from "./transport.js";

/** What each resource is built on. */
export class Resource {
  constructor(protected readonly transport: Transport) {}

  protected listing<Item, OnePage extends Page<Item> = Page<Item>>(
    request: Omit<ApiRequest, "method">,
    options?: CallOptions,
  ): Listing<Item, OnePage> {
    return new Listing((cursor) => {
      const query = cursor ? { ...request.query, cursor } : request.query;
      return this.transport.json({ ...request, method: "GET", query }, options);
    });
  }
}
