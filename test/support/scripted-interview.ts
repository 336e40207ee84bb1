import type { Reply, ScriptedRequest } from './scripted-model';

/** The opening words of each prompt that an interview sends. */
export const INTERVIEW_OPENINGS = {
  question: 'You interview a person',
  score: 'You rate how clear',
  standIn: 'You answer an interview question',
  seed: 'You write the specification',
  lint: 'You look for faults in a specification',
  repair: 'You repair a specification',
  change: 'You change a specification as its owner asks',
};

/** The text that the prompt fences under this label. */
export function dataIn({ text }: ScriptedRequest, label: string) {
  return new RegExp(`<(data-\\w+) label="${label}">\\n([^]*?)\\n</\\1>`).exec(text)?.[2] ?? '';
}

/** How many questions have been answered or deferred. */
export function roundsIn(request: ScriptedRequest) {
  return dataIn(request, 'interview').match(/^Question \d+: /gm)?.length ?? 0;
}

export function asks(question: string, suggestions = ['Yes', 'No'], forEngineers: string[] = []) {
  return { json: { question, suggestions, for_engineers: forEngineers } };
}

export function rates(goal: number, constraints = goal, criteria = goal, context = goal): Reply {
  const clarities = Object.entries({ goal, constraints, criteria, context });
  const rated = clarities.map(([name, clarity]) => [name, { reason: `On ${name}.`, clarity }]);
  return { json: Object.fromEntries(rated) };
}

export function answers(answer: string, file: string | null = null): Reply {
  return { json: { needs_person: null, answer, file } };
}

export function needsPerson(why: string): Reply {
  return { json: { needs_person: why, answer: '', file: null } };
}

type Criterion = string | { id?: string; description: string; depends_on?: string[] };

/** For the roles `seed` and `repair`. The goal stays the person's, with its mark, unless given. */
export function writesSeed(
  request: ScriptedRequest,
  { criteria, ...rest }: { criteria: Criterion[] } & Record<string, unknown>,
): Reply {
  return {
    json: {
      goal: dataIn(request, 'goal'),
      constraints: [],
      criteria: criteria.map((criterion, i) => ({
        id: `ac-${i + 1}`,
        depends_on: [],
        ...(typeof criterion === 'string' ? { description: criterion } : criterion),
      })),
      ontology: { name: 'Thing', description: 'What the goal is about.', fields: [] },
      decisions: [],
      ...rest,
    },
  };
}

/** An interview that is clear after four rounds, and whose Seed needs no repair. */
export const AGREEABLE_INTERVIEW = {
  question: (request: ScriptedRequest) => asks(`Is point ${roundsIn(request) + 1} needed?`),
  score: () => rates(0.9),
  standIn: () => answers('No, keep it small.'),
  seed: (request: ScriptedRequest) => writesSeed(request, { criteria: ['It prints a greeting'] }),
  lint: () => ({ json: { findings: [] } }),
  repair: (request: ScriptedRequest) => ({ text: dataIn(request, 'the specification') }),
};
