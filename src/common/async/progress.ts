/** Says how far long work has got. `done` must not go back. It never throws and never waits. */
export type ReportProgress = (done: number, total: number, message: string) => void;
