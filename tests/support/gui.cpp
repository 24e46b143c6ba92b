#include "tests/support/gui.h"

#include "ui/theme/theme.h"

#include <QAbstractButton>

namespace Tusk::Testing {

void activate(QWidget *window)
{
    window->activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(window));
}

void clickButton(const QWidget *parent, const QString &text)
{
    QAbstractButton *found = nullptr;
    const auto find = [&] {
        for (QAbstractButton *button : parent->findChildren<QAbstractButton *>()) {
            if (button->isVisible() && button->isEnabled() &&
                (button->text().remove('&') == text || button->objectName() == text))
                found = button;
        }
        return found != nullptr;
    };
    if (!QTest::qWaitFor(find, 20'000))
        must(Status(fail(Error::Kind::Input, QString("No button \"%1\" to click").arg(text))));
    // Near the left edge, where a check box has its indicator.
    QTest::mouseClick(found, Qt::LeftButton, {}, QPoint(Space::Small, found->height() / 2));
}

void clickCell(QAbstractItemView *view, int row, int column)
{
    const QModelIndex index = view->model()->index(row, column);
    view->scrollTo(index);
    QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, view->visualRect(index).center());
}

QString rowText(const QAbstractItemModel *model, int row)
{
    QStringList cells;
    for (int column = 0; column < model->columnCount(); ++column)
        cells.append(model->index(row, column).data().toString());
    return cells.join('|');
}

void screenshot(QWidget *widget, const QString &name)
{
    const QString folder = qEnvironmentVariable("TUSKSCOPE_SCREENSHOTS");
    if (folder.isEmpty())
        return;
    QDir().mkpath(folder);
    QWidget *window = widget->window();
    const QSize usualSize = window->size();
    constexpr QSize SmallestScreen(1280, 720);
    window->resize(usualSize.boundedTo(SmallestScreen));
    for (const auto mode : {Theme::Mode::Dark, Theme::Mode::Light}) {
        Theme::instance().apply(mode);
        QTest::qWait(200);
        widget->grab().save(QString("%1/%2-%3.png").arg(folder, name, mode == Theme::Mode::Dark ? "dark" : "light"));
    }
    window->resize(usualSize);
}

} // namespace Tusk::Testing
