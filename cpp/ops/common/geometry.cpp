#include "ops/common/geometry.hpp"

namespace arcfast {

Point offset_to(Box box, Box other, Alignment rows, Alignment columns) {
  const auto along = [](int first, int last, int start, int end, Alignment how) {
    const int before = start - 1 - last, after = end + 1 - first;
    switch (how) {
      case Alignment::Keep:
        return 0;
      case Alignment::Near:
        return last < start ? before : first > end ? after : 0;
      case Alignment::Start:
        return start - first;
      case Alignment::Center:
        return (start + end - first - last) >> 1;
      case Alignment::End:
        return end - last;
      case Alignment::Before:
        return before;
      case Alignment::After:
        return after;
      case Alignment::InsideStart:
        return start + 1 - first;
      case Alignment::InsideEnd:
        return end - 1 - last;
      case Alignment::Far:
        return last < start ? after : first > end ? before : 0;
      default:
        assert(how == Alignment::Within);
        return first < start ? start - first : last > end ? end - last : 0;
    }
  };
  return {along(box.top, box.bottom, other.top, other.bottom, rows),
          along(box.left, box.right, other.left, other.right, columns)};
}

}  // namespace arcfast
