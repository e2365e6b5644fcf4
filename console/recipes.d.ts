declare module "virtual:recipes" {
  /** Code that verifies a request, by profile and language. */
  const recipes: Record<string, { js: string; python: string }>;
  export default recipes;
}
