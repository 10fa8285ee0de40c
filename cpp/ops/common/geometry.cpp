#include "ops/common/geometry.hpp"

namespace arcfast {

Point offset_to(Box box, Box other, Level rows, Level columns) {
  const auto along = [](int first, int last, int start, int end, Level level) {
    const int before = start - 1 - last, after = end + 1 - first;
    switch (level) {
      case Level::Keep:
        return 0;
      case Level::Near:
        return last < start ? before : first > end ? after : 0;
      case Level::Start:
        return start - first;
      case Level::Center:
        return (start + end - first - last) >> 1;
      case Level::End:
        return end - last;
      case Level::Before:
        return before;
      case Level::After:
        return after;
      case Level::InsideStart:
        return start + 1 - first;
      case Level::InsideEnd:
        return end - 1 - last;
      case Level::Far:
        return last < start ? after : first > end ? before : 0;
      default:
        assert(level == Level::Within);
        return first < start ? start - first : last > end ? end - last : 0;
    }
  };
  return {along(box.top, box.bottom, other.top, other.bottom, rows),
          along(box.left, box.right, other.left, other.right, columns)};
}

}  // namespace arcfast
