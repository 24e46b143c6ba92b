#pragma once

#include <QSaveFile>

namespace Tusk {

/// Use this in place of commit(), which in Qt 6.4 overlooks a failure to write the bytes still in its buffer: on a
/// full disk it reports success, and puts a file that is cut short in place of the old one.
inline bool commitWhole(QSaveFile &file)
{
    return file.flush() && file.commit();
}

} // namespace Tusk
