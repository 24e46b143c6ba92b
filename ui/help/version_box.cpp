#include "ui/shell/main_window.h"

#include <QMenu>
#include <QMessageBox>

namespace Tusk {
namespace {

void showAbout(MainWindow &window)
{
    constexpr int IconSize = 64;
    auto *box = new QMessageBox(QMessageBox::NoIcon, tr("About Tuskscope"), tr("Tuskscope %1").arg(TUSK_VERSION),
                                QMessageBox::Close, &window);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setIconPixmap(window.windowIcon().pixmap(IconSize));
    box->setInformativeText(
        tr("Shows what PostgreSQL's logical replication and LISTEN/NOTIFY are doing, and says why when they stop.\n\n"
           "Free software under the GNU General Public License, version 3, with no warranty. Running on Qt %1.")
            .arg(qVersion()));
    box->open();
}

const bool aboutRegistered = MainWindow::addExtension([](MainWindow &window) {
    window.menu(MainWindow::Menu::Help)->addAction(tr("&About Tuskscope"), &window, [&window] { showAbout(window); });
});

} // namespace
} // namespace Tusk
