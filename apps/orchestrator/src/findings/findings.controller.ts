import { Controller } from '@nestjs/common';
import {
  type InputOf,
  type KnownFinding,
  ListFindings,
  type OutputOf,
  RuleOnFinding,
} from '#contracts';
import { Answers } from '#service';
import { FindingsService } from './findings.service';

@Controller()
export class FindingsController {
  constructor(private readonly findings: FindingsService) {}

  @Answers(ListFindings)
  list(filter: InputOf<typeof ListFindings>): Promise<OutputOf<typeof ListFindings>> {
    return this.findings.list(filter);
  }

  @Answers(RuleOnFinding)
  rule(ruling: InputOf<typeof RuleOnFinding>): Promise<KnownFinding> {
    return this.findings.rule(ruling);
  }
}
