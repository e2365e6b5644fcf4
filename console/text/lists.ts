/** The items of a list as people type one: with commas, semicolons, spaces or line ends. */
export function splitList(text: string): string[] {
  return text.split(/[\s,;]+/).filter(Boolean);
}

export function toggled<Item>(items: readonly Item[], item: Item, isIncluded: boolean): Item[] {
  const others = items.filter((other) => other !== item);
  return isIncluded ? [...others, item] : others;
}

export function groupedBy<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => string,
): [string, Item[]][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups];
}
