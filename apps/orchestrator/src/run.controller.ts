import { Controller } from '@nestjs/common';
import {
  CancelRun,
  GetRun,
  type InputOf,
  ListRuns,
  type OutputOf,
  ReadEvents,
  type RunReport,
  StartRun,
} from '#contracts';
import { Answers } from '#service';
import { RunService } from './run.service';

@Controller()
export class RunController {
  constructor(private readonly runs: RunService) {}

  @Answers(StartRun)
  async start(request: InputOf<typeof StartRun>): Promise<OutputOf<typeof StartRun>> {
    return { run_id: await this.runs.start(request) };
  }

  @Answers(GetRun)
  get(key: InputOf<typeof GetRun>): Promise<RunReport> {
    return this.runs.report(key);
  }

  @Answers(CancelRun)
  cancel(key: InputOf<typeof CancelRun>): Promise<RunReport> {
    return this.runs.cancel(key);
  }

  @Answers(ListRuns)
  async list(filter: InputOf<typeof ListRuns>): Promise<OutputOf<typeof ListRuns>> {
    return { runs: await this.runs.list(filter) };
  }

  @Answers(ReadEvents)
  events(cursor: InputOf<typeof ReadEvents>): Promise<OutputOf<typeof ReadEvents>> {
    return this.runs.events(cursor);
  }
}
