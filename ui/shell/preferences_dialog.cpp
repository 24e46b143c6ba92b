#include "core/settings/preferences.h"
#include "ui/shell/main_window.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QMenu>
#include <QPushButton>
#include <QSpinBox>

namespace Tusk {
namespace {

class PreferencesDialog : public QDialog
{
public:
    explicit PreferencesDialog(QWidget *parent) : QDialog(parent), m_form(new QFormLayout(this))
    {
        setObjectName("preferences");
        setWindowTitle(Tusk::tr("Preferences"));
        setAttribute(Qt::WA_DeleteOnClose);
        setMinimumWidth(420);
        m_form->setContentsMargins(Space::Large, Space::Large, Space::Large, Space::Large);
        m_form->setSpacing(Space::Medium);

        const Preferences &now = Preferences::current();
        QComboBox *theme =
            addChoice("theme", Tusk::tr("&Theme"), {Tusk::tr("As the system"), Tusk::tr("Light"), Tusk::tr("Dark")},
                      int(Theme::instance().mode()));
        QSpinBox *fontSize =
            addNumber("fontSize", Tusk::tr("&Font size, from the next start"), Tusk::tr(" pt"), 7, 24, now.fontSize);
        QComboBox *zone = addChoice("zone", Tusk::tr("Show t&imes in"), {Tusk::tr("Local time"), Tusk::tr("UTC")},
                                    now.showsUtc ? 1 : 0);
        QSpinBox *limit = addNumber("captureLimit", Tusk::tr("&Disk limit of a capture"), Tusk::tr(" GB"), 1, 10'000,
                                    int(now.captureLimit >> 30));
        QSpinBox *poll = addNumber("pollInterval", Tusk::tr("&Poll servers every"), Tusk::tr(" s"), 1, 600,
                                   int(now.pollInterval / 1s));

        auto *buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
        setLook(buttons->addButton(Tusk::tr("Save"), QDialogButtonBox::AcceptRole), "primary");
        m_form->addRow(buttons);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(buttons, &QDialogButtonBox::accepted, this, [=, this] {
            Preferences{zone->currentIndex() == 1, fontSize->value(), qint64(limit->value()) << 30, 1s * poll->value()}
                .save();
            Theme::instance().apply(Theme::Mode(theme->currentIndex()));
            Theme::instance().save();
            accept();
        });
    }

private:
    QComboBox *addChoice(const char *name, const QString &label, const QStringList &choices, int current)
    {
        auto *box = new QComboBox;
        box->setObjectName(name);
        box->addItems(choices);
        box->setCurrentIndex(current);
        m_form->addRow(label, box);
        return box;
    }

    QSpinBox *addNumber(const char *name, const QString &label, const QString &unit, int least, int most, int current)
    {
        auto *box = new QSpinBox;
        box->setObjectName(name);
        box->setRange(least, most);
        box->setSuffix(unit);
        box->setValue(current);
        m_form->addRow(label, box);
        return box;
    }

    QFormLayout *m_form;
};

const bool preferencesRegistered = MainWindow::addExtension([](MainWindow &window) {
    window.menu(MainWindow::Menu::View)
        ->addAction(themedIcon("settings"), tr("&Preferences…"), QKeySequence(tr("Ctrl+,")), &window,
                    [&window] { (new PreferencesDialog(&window))->open(); });
});

} // namespace
} // namespace Tusk
