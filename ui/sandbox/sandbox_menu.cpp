#include "core/profiles/saved_profiles.h"
#include "core/query/result_cache.h"
#include "ui/sandbox/migration_dialog.h"
#include "ui/sandbox/sandbox_dialog.h"
#include "ui/shell/main_window.h"

#include <QMenu>

namespace Tusk {
namespace {

void showSandboxDialog(MainWindow &window)
{
    auto *dialog = new SandboxDialog(&window);
    QObject::connect(dialog, &SandboxDialog::openRequested, &window,
                     [&window](const QString &name, const ConnectionConfig &config) {
                         const QList<ServerLink *> open = window.servers();
                         const auto found = std::ranges::find(
                             open, config.keywords, [](const ServerLink *server) { return server->config().keywords; });
                         window.openView(found != open.end() ? **found : window.addServer(name, config));
                     });
    dialog->show();
}

void showMigrationDialog(MainWindow &window, const QList<Profile> &profiles)
{
    QList<MigrationTarget> targets;
    for (const ServerLink *server : window.servers())
        targets.insert(server == window.currentServer() ? 0 : targets.size(), {server->name(), server->config()});
    for (const Profile &profile : profiles) {
        const auto isIt = [&profile](const MigrationTarget &target) { return target.config.profileId == profile.id; };
        if (std::ranges::none_of(targets, isIt))
            targets.append({profile.name, {}, profile});
    }
    auto *dialog = new MigrationDialog(targets, &window);
    QObject::connect(dialog, &MigrationDialog::migrated, &window, [&window] {
        for (ServerLink *server : window.servers())
            server->service<ResultCache>().clear();
    });
    dialog->show(); // Not modal, so that Changes can be watched while the migration runs.
}

const bool sandboxMenuAdded = MainWindow::addExtension([](MainWindow &window) {
    QMenu *menu = window.menu(MainWindow::Menu::Connection);
    menu->addSeparator();
    menu->addAction(tr("&Sandbox…"), &window, [&window] { showSandboxDialog(window); })->setObjectName("sandbox");
    const auto migrate = [&window] {
        const auto read = [](const ProfileStore &store) { return store.all().value_or(QList<Profile>()); };
        whenDone(withProfiles(read), &window,
                 [&window](const QList<Profile> &profiles) { showMigrationDialog(window, profiles); });
    };
    menu->addAction(tr("&Migrate…"), &window, migrate)->setObjectName("migrate");
});

} // namespace
} // namespace Tusk
