/**
 * Tells the query planner how history is shaped, once and for all, so that plans never depend on
 * when the data was measured. Left to guess, it takes a tenant to have ten deliveries, and walks
 * all of them to find the few that failed.
 *
 * A row gives an index's length, then how many entries share each longer prefix of its columns.
 */
export const FIXED_STATISTICS = `
  ANALYZE sqlite_schema;
  DELETE FROM sqlite_stat1;
  INSERT INTO sqlite_stat1 VALUES
    ('finished', 'finished', '1000000 100000 1'),
    ('finished', 'finished_by_event', '1000000 2'),
    ('finished', 'unsuccessful', '10000 1000 500 1');`;
