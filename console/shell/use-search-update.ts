import { useNavigate } from "@tanstack/react-router";

/** Changes some of the page's search parameters, in place. An empty one is removed. */
export function useSearchUpdate(): (changes: Record<string, string | undefined>) => void {
  const navigate = useNavigate();
  return (changes) =>
    void navigate({
      to: ".",
      search: (search: object) => ({ ...search, ...changes }),
      replace: true,
      resetScroll: false,
    });
}
