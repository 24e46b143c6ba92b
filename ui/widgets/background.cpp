#include "ui/widgets/background.h"

#include "core/query/sql_file.h"
#include "core/server/worker.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/file_choice.h"

#include <QtConcurrentRun>

namespace Tusk {

void saveTextAs(Banner *banner, const QString &title, const QString &filter, const std::function<QString()> &makeText)
{
    chooseFileToSave(banner->parentWidget(), title, filter, [banner, makeText](const QString &path) {
        whenDone(QtConcurrent::run([path, makeText] { return writeSqlFile(path, makeText()); }), banner,
                 [banner, path](const Status &saved) {
                     if (saved)
                         banner->showMessage(Tone::Good, tr("Saved %1.").arg(path));
                     else
                         banner->showError(saved.error());
                 });
    });
}

} // namespace Tusk
