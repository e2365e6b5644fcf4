export interface Page<Item> {
  data: Item[];
  next_cursor: string | null;
}

/** A list, newest first. It fetches each page only when the loop reaches it. */
export class Listing<Item, OnePage extends Page<Item> = Page<Item>>
  implements AsyncIterableIterator<Item>
{
  #items: AsyncGenerator<Item> | undefined;

  constructor(private readonly readPage: (cursor?: string) => Promise<OnePage>) {}

  /** The first page, or the one that a page's `next_cursor` names. */
  page(cursor?: string | null): Promise<OnePage> {
    return this.readPage(cursor ?? undefined);
  }

  async *pages(): AsyncGenerator<OnePage> {
    let page: OnePage | undefined;
    do {
      page = await this.page(page?.next_cursor);
      yield page;
    } while (page.next_cursor);
  }

  async toArray(): Promise<Item[]> {
    const items: Item[] = [];
    for await (const item of this) items.push(item);
    return items;
  }

  next(): Promise<IteratorResult<Item>> {
    this.#items ??= this[Symbol.asyncIterator]();
    return this.#items.next();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Item> {
    for await (const page of this.pages()) yield* page.data;
  }
}
