/** The errors of one kind. */
export interface Tally {
  kind: string;
  planted: number;
  /** By a new finding at the place that was changed. */
  found: number;
  /** Of those, by a P0 or a P1. */
  blocking: number;
  missed: string[];
}
