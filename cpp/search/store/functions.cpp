#include "search/store/functions.hpp"

namespace arcfast::search {

MeteredFunction::MeteredFunction(Program program, Evidence against, Meter& meter)
    : InterpretedFunction(std::move(program)), evidence(std::move(against)), meter_(meter) {
  for (const Expression* step : flatten(body)) {
    if (!step->operation) continue;
    call_work_ += 2 * kCallWork;
    for (const Program& argument : step->arguments)
      if (!argument->literal) cell_work_ += kCellWork * step->operation->search.work;
  }
}

std::optional<Grid> MeteredFunction::operator()(const Grid& grid) const {
  meter_.spend(std::int64_t(4 * kCallWork + call_work_ + cell_work_ * grid.size()));
  return InterpretedFunction::operator()(grid);
}

Node function_node(Store& store, Program body, Evidence evidence) {
  if (!body) return nullptr;
  // The program outlives the search, so its own copy of the function must not hold the meter.
  return store.constant(function_literal(body), Function(std::make_shared<MeteredFunction>(
                                                    body, std::move(evidence), store.meter())));
}

Node node_of(Store& store, const Program& program) {
  HashMap<Node> made;
  for (const Expression* step : flatten(program)) {
    std::vector<Node> arguments;
    for (const Program& argument : step->arguments) arguments.push_back(*made.find(argument->hash));
    const Subprogram* function = step->literal ? subprogram_in(*step->literal) : nullptr;
    made.insert(step->hash, step->operation ? store.apply(*step->operation, arguments)
                            : function      ? function_node(store, function->body)
                            : step->literal ? store.constant(step->type, *step->literal)
                                            : store.input());
  }
  return *made.find(program->hash);
}

}  // namespace arcfast::search
