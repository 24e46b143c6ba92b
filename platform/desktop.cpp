#include "platform/desktop.h"

#include <QDBusConnection>
#include <QDBusMessage>
#include <QThreadPool>

#include <unistd.h>

namespace Tusk::Platform {

void notifyDesktop(const QString &title, const QString &text)
{
    QThreadPool::globalInstance()->start([=] { // Connecting to the bus can block.
        QDBusMessage call =
            QDBusMessage::createMethodCall("org.freedesktop.Notifications", "/org/freedesktop/Notifications",
                                           "org.freedesktop.Notifications", "Notify");
        // The body, unlike the title, is read as markup.
        call << "Tuskscope" << 0U << "dialog-warning" << title << text.toHtmlEscaped() << QStringList() << QVariantMap()
             << -1;
        QDBusConnection::sessionBus().send(call);
    });
}

void yieldToWindow()
{
    constexpr int Niceness = 5;
    std::ignore = nice(Niceness);
}

} // namespace Tusk::Platform
