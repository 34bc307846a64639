// What a farm's job page adds to a test, for the views that it shares with local runs.
declare namespace Wire {
  interface Test {
    /** Tells it from the same test in the job's other tasks. */
    key?: string;
    task?: number;
    /** Its agent and serial. */
    place?: string;
    /** How many steps it will have, while it runs. */
    stepCount?: number;
  }
}
