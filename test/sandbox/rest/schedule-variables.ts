import { authorize, invalid, notFound } from "../http/reply.ts";
import { keyErrors, readVariable, storedVariable } from "../model/variables.ts";
import { variableEntity } from "./entities.ts";
import { oneOf, required, string } from "./params.ts";
import { openSchedule, SCHEDULE } from "./schedules.ts";

const variableType = oneOf(["env_var", "file"]);

/** The project's setting is checked before the schedule is even looked up, and it governs deletion too. */
function openForWriting(context, right) {
  authorize(context.access.setVariables);
  const schedule = openSchedule(context);
  authorize(context.access[right](schedule));
  return schedule;
}

function openVariable({ variables }, key) {
  if (!Object.hasOwn(variables, key)) throw notFound("Pipeline Schedule Variable");
  return readVariable(key, variables[key]);
}

function store(schedule, key, value, type) {
  schedule.variables[key] = storedVariable(value, type);
  return variableEntity(openVariable(schedule, key));
}

export const scheduleVariableRoutes = {
  [`POST ${SCHEDULE}/variables`]: {
    params: { key: required(string), value: required(string), variable_type: variableType },
    handle(context) {
      const { params } = context;
      const schedule = openForWriting(context, "updateSchedule");
      const key = params.key?.trim() ?? "";
      const errors = Object.hasOwn(schedule.variables, key) ? ["has already been taken"] : keyErrors(key);
      if (errors.length > 0) throw invalid({ key: errors });
      return { status: 201, body: store(schedule, key, params.value, params.variable_type) };
    },
  },

  [`GET ${SCHEDULE}/variables/:key`]: {
    handle(context) {
      const schedule = openSchedule(context);
      authorize(context.access.adminSchedule(schedule));
      return { body: variableEntity(openVariable(schedule, context.path.key)) };
    },
  },

  [`PUT ${SCHEDULE}/variables/:key`]: {
    params: { value: string, variable_type: variableType },
    handle(context) {
      const schedule = openForWriting(context, "updateSchedule");
      const old = openVariable(schedule, context.path.key);
      const { value = old.value, variable_type: type = old.type } = context.params;
      return { body: store(schedule, old.key, value, type) };
    },
  },

  [`DELETE ${SCHEDULE}/variables/:key`]: {
    handle(context) {
      const schedule = openForWriting(context, "adminSchedule");
      const variable = openVariable(schedule, context.path.key);
      delete schedule.variables[variable.key];
      return { status: 202, body: variableEntity(variable) };
    },
  },
};
