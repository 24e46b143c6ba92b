#pragma once

#include "tests/support/eventually.h"
#include "tests/support/test.h"

#include <QAbstractItemView>

namespace Tusk::Testing {

/// The descendant of this type with this object name; waits for it, and ends the test if it does not come.
template <typename Widget>
Widget *child(const QObject *parent, const QString &name = {})
{
    if (!QTest::qWaitFor([&] { return parent->findChild<Widget *>(name) != nullptr; }, 20'000))
        must(Status(
            fail(Error::Kind::Input, QString("No %1 named \"%2\"").arg(Widget::staticMetaObject.className(), name))));
    return parent->findChild<Widget *>(name);
}

/// With no window manager, a closed dialog does not hand the keyboard back.
void activate(QWidget *window);
/// Clicks the visible, enabled button with this text or object name, once there is one.
void clickButton(const QWidget *parent, const QString &text);
void clickCell(QAbstractItemView *view, int row, int column = 0);
/// A row's cells, joined by "|".
QString rowText(const QAbstractItemModel *model, int row);

/// With TUSKSCOPE_SCREENSHOTS set to a folder, saves NAME-light.png and NAME-dark.png there.
void screenshot(QWidget *widget, const QString &name);

} // namespace Tusk::Testing
