#pragma once

#include <QCoreApplication>
#include <QPointer>

#include <functional>

class QWidget;

namespace Tusk {

class Banner;

/// A function for any thread, which has `handler` called on the GUI thread unless the receiver is gone by then.
template <typename Handler>
auto relayTo(QObject *receiver, const Handler &handler)
{
    return [guard = QPointer(receiver), handler](const auto &...arguments) {
        QMetaObject::invokeMethod(QCoreApplication::instance(), [=] {
            if (guard)
                handler(arguments...);
        });
    };
}

/// Asks for a file, writes what `makeText` gives there, and says in the banner how that went.
void saveTextAs(Banner *banner, const QString &title, const QString &filter, const std::function<QString()> &makeText);

} // namespace Tusk
